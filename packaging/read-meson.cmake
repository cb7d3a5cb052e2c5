# Reads the Meson files, which hold the only lists of sources and flags.

# Sets `name` to the strings of `name = [...]` or `name = files(...)` in folder/meson.build. Files
# get their full paths.
function(_trine_read_list folder name)
  set(path "${PROJECT_SOURCE_DIR}/${folder}/meson.build")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${path}")
  file(READ "${path}" text)
  if(NOT "\n${text}" MATCHES "\n${name} = (files\\(|\\[)(([ \r\n]*'[^']+',?)+)[ \r\n]*[])]")
    message(FATAL_ERROR "${path} has no literal list named ${name}")
  endif()
  set(opening "${CMAKE_MATCH_1}")
  string(REGEX MATCHALL "'[^']+'" items "${CMAKE_MATCH_2}")
  list(TRANSFORM items REPLACE "'" "")
  if(opening MATCHES "files")
    list(TRANSFORM items PREPEND "${PROJECT_SOURCE_DIR}/${folder}/")
  endif()
  set(${name} "${items}" PARENT_SCOPE)
endfunction()
