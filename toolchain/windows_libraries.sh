#!/usr/bin/env bash
# windows_libraries.sh PREFIX: makes oneTBB, fmt and doctest for MinGW-w64 from the distribution's.
set -euo pipefail
mkdir -p "$1"/{source/lists/partial,include,bin,lib/pkgconfig}
prefix=$(realpath "$1")
compiler=x86_64-w64-mingw32-g++-posix
cd "$prefix/source"

# The source comes from the archive that has the binary, through an apt list of this script's own.
read -r _ _ _ _ archive section _ < <(apt-cache madison libtbb-dev)
echo "deb-src $archive ${section%/*} ${section##*/}" >sources.list
apt=(apt-get -qq -o Dir::Etc::SourceList="$PWD/sources.list" -o Dir::Etc::SourceParts=/dev/null
  -o Dir::State::Lists="$PWD/lists" -o Dir::Cache="$PWD" -o APT::Sandbox::User="$(id -un)")
"${apt[@]}" update
"${apt[@]}" source onetbb

cmake -S onetbb-*/ -B tbb -G Ninja -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_SYSTEM_PROCESSOR=AMD64 \
  -DCMAKE_CXX_COMPILER=$compiler -DCMAKE_C_COMPILER=${compiler/g++/gcc} \
  -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_INSTALL_LIBDIR=lib \
  -DTBB_TEST=OFF -DTBB_STRICT=OFF -DTBBMALLOC_BUILD=OFF -DTBB_DISABLE_HWLOC_AUTOMATIC_SEARCH=ON
cmake --build tbb --target install

# Wine finds the compiler's own DLLs beside oneTBB's.
for library in libstdc++-6 libgcc_s_seh-1 libwinpthread-1; do
  cp "$($compiler -print-file-name=$library.dll)" "$prefix/bin"
done

# These need only their headers.
ln -sf /usr/include/{fmt,doctest,dlpack} "$prefix/include"
cat >"$prefix/lib/pkgconfig/fmt.pc" <<END
Name: fmt
Description: fmt, as headers only
Version: $(pkg-config --modversion fmt)
Cflags: -I$prefix/include -DFMT_HEADER_ONLY
END
