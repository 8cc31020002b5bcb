find_package(PNG 1.6)
find_package(EXPAT)
find_package(Threads REQUIRED)
find_path(KNOLL_JANSSON_INCLUDE_DIR jansson.h)
find_library(KNOLL_JANSSON_LIBRARY jansson)
if(NOT PNG_FOUND OR NOT EXPAT_FOUND OR NOT KNOLL_JANSSON_INCLUDE_DIR OR NOT KNOLL_JANSSON_LIBRARY)
  message(FATAL_ERROR "knoll::io needs libpng, Expat and Jansson (Debian and Ubuntu: libpng-dev, "
    "libexpat1-dev and libjansson-dev); or set -DKNOLL_IO=OFF")
endif()

# Gives a target POSIX with large files, Jansson and libm.
function(knoll_configure_io_target target)
  target_compile_definitions(${target} PRIVATE _XOPEN_SOURCE=700 _FILE_OFFSET_BITS=64)
  target_include_directories(${target} SYSTEM PRIVATE "${KNOLL_JANSSON_INCLUDE_DIR}")
  target_link_libraries(${target} PRIVATE "$<BUILD_INTERFACE:${KNOLL_JANSSON_LIBRARY}>"
    $<INSTALL_INTERFACE:knoll::jansson> $<$<BOOL:${KNOLL_MATH_LIBRARY}>:m>)
endfunction()

add_library(knoll_io
  accessor.c arguments.c bytes.c camera.c canvas.c decimal.c failure.c heightmap.c input.c
  local_metres.c measure.c model.c output.c palette.c path.c path_file.c png_session.c polygon.c
  preview.c read_geojson.c read_glb.c read_gpx.c read_obj.c read_path_csv.c read_pins.c
  read_polylines.c read_profile.c scene.c soup.c table.c text.c write_glb.c write_gltf.c
  write_obj.c write_png.c)
target_sources(knoll_io PRIVATE image.c read_mask.c texture.c write_normal_map.c)
target_sources(knoll_io PRIVATE
  heights/band_cache.c heights/bare_rows.c heights/formats.c heights/hgt.c heights/pgm.c
  heights/place.c heights/png.c heights/png_grey16.c heights/png_pixels.c heights/raw.c
  heights/reader.c)
target_sources(knoll_io PRIVATE path_on_map.c write_r32.c)
target_include_directories(knoll_io BEFORE PRIVATE .)
target_link_libraries(knoll_io PRIVATE Threads::Threads)
add_library(knoll::io ALIAS knoll_io)
knoll_configure_target(knoll_io)
knoll_configure_io_target(knoll_io)
set_target_properties(knoll_io PROPERTIES POSITION_INDEPENDENT_CODE ON
  EXPORT_NAME io VERSION ${PROJECT_VERSION} SOVERSION ${knoll_soversion})
target_link_libraries(knoll_io PUBLIC knoll::knoll PRIVATE PNG::PNG ZLIB::ZLIB EXPAT::EXPAT)
if(KNOLL_FUZZ)
  target_compile_options(knoll_io PRIVATE -fsanitize=fuzzer-no-link)
  target_link_options(knoll_io PUBLIC -fsanitize=fuzzer-no-link)
endif()

find_path(KNOLL_XXHASH_INCLUDE_DIR xxhash.h)
find_library(KNOLL_XXHASH_LIBRARY xxhash)
if(NOT KNOLL_XXHASH_INCLUDE_DIR OR NOT KNOLL_XXHASH_LIBRARY)
  message(FATAL_ERROR
    "knoll::io needs xxHash (Debian and Ubuntu: libxxhash-dev); or set -DKNOLL_IO=OFF")
endif()
target_sources(knoll_io PRIVATE folder.c folder_index.c keys.c spill.c)
target_include_directories(knoll_io SYSTEM PRIVATE "${KNOLL_XXHASH_INCLUDE_DIR}")
target_link_libraries(knoll_io PRIVATE
  "$<BUILD_INTERFACE:${KNOLL_XXHASH_LIBRARY}>" $<INSTALL_INTERFACE:knoll::xxhash>)

if(BUILD_SHARED_LIBS)
  target_compile_definitions(knoll_io PUBLIC KNOLL_IO_SHARED)
endif()

find_package(TIFF 4.5)
if(NOT TIFF_FOUND)
  message(FATAL_ERROR
    "knoll::io needs libtiff 4.5 or later (Debian and Ubuntu: libtiff-dev); or set -DKNOLL_IO=OFF")
endif()
target_sources(knoll_io PRIVATE heights/ascii_grid.c heights/geotiff.c heights/read_ascii_grid.c
  heights/read_tiff.c heights/tiff_samples.c heights/tiff_session.c)
target_link_libraries(knoll_io PRIVATE TIFF::TIFF)
