atomlens_library(io
  PUBLIC atomlens::experiment atomlens::model nlohmann_json::nlohmann_json
  PRIVATE atomlens::resources atomlens::support PkgConfig::GLib)
