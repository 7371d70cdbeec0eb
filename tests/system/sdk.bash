# For tests that build against the installed tree.
# shellcheck shell=bash disable=SC2034

PREFIX=$(dirname "$(dirname "$(command -v drover)")")
EXAMPLES=$PREFIX/share/drover/examples
KINDS=(policy sensor executor observer hook client)
export PKG_CONFIG_PATH=$PREFIX/lib/pkgconfig PKG_CONFIG='pkg-config --define-prefix'
export CFLAGS='-Wall -Wextra -Werror'
if nm -D --undefined-only "$PREFIX/lib/libdrover.so" | grep -q __asan_; then
    CFLAGS+=' -fsanitize=address,undefined'
fi
unset MAKEFLAGS

compile() { # compile NAME [OPTION...] <source: makes NAME.so
    cc -shared -fPIC -I "$PREFIX/include" -o "$1.so" -x c - -x none "${@:2}"
}

sensor_source() { # sensor_source NAME [LINE...]: a sound sensor, and further lines
    printf '%s\n' '#include <drover/sensor.h>' "${@:2}" \
        'static int sample(const struct drover_sensor_services *services, struct drover_report *report,' \
        '                  struct drover_error *err) { return 0; }' \
        'DROVER_EXPORT const struct drover_sensor_ops drover_plugin = {' \
        "    DROVER_PLUGIN_HEAD(struct drover_sensor_ops, DROVER_KIND_SENSOR, \"$1\"), sample };"
}
