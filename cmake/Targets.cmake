function(atomlens_warnings target)
  # Designated initialisers that leave members at their defaults are the house style.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wnon-virtual-dtor
    -Wno-missing-field-initializers $<$<BOOL:${ATOMLENS_WERROR}>:-Werror>
    # GCC 12 reports overlaps that do not exist in std::string's operator+ (GCC bug 105329).
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
endfunction()

# atomlens_library(NAME [PUBLIC libs...] [PRIVATE libs...]): the .cpp files of this folder become
# atomlens::NAME. Headers are included by their path below engine/.
function(atomlens_library name)
  cmake_parse_arguments(ARG "" "" "PUBLIC;PRIVATE" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(atomlens_${name} STATIC ${sources})
  add_library(atomlens::${name} ALIAS atomlens_${name})
  target_include_directories(atomlens_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/engine>)
  target_compile_features(atomlens_${name} PUBLIC cxx_std_20)
  set_property(GLOBAL APPEND PROPERTY ATOMLENS_LIBRARIES ${name})
  target_link_libraries(atomlens_${name} PUBLIC ${ARG_PUBLIC} PRIVATE fmt::fmt ${ARG_PRIVATE})
  target_compile_options(atomlens_${name} PRIVATE
    $<$<BOOL:${ATOMLENS_SANITIZE}>:-fsanitize=fuzzer-no-link>)
  atomlens_warnings(atomlens_${name})
endfunction()
