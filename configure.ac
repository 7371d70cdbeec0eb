AC_PREREQ([2.69])
AC_INIT([Drover], [0.1.0], [], [drover])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_SRCDIR([core/master/master.c])
# Autoconf removes core dumps with "rm -f core ...", which would trip over our directory core/.
rm () {
  if test "$[]1 $[]2" = "-f core"; then shift 2; set -- -f "$[]@"; fi
  command rm "$[]@"
}

AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
AC_PROG_LN_S
LT_INIT([dlopen disable-static])
m4_ifndef([PKG_PROG_PKG_CONFIG], [m4_fatal([pkg-config is missing; on Debian, install pkg-config])])
PKG_PROG_PKG_CONFIG
AS_IF([test -z "$PKG_CONFIG"], [AC_MSG_ERROR([pkg-config is missing; on Debian, install pkg-config])])
AC_CHECK_FUNC([closefrom], [], [AC_MSG_ERROR([Drover needs Linux with glibc 2.34 or later])])

dnl DROVER_MISS(LIBRARY, DEBIAN PACKAGE): notes it, so that all can be named at once.
AC_DEFUN([DROVER_MISS],
         [missing_libraries="$missing_libraries
  $1: $2"
          missing_packages="$missing_packages $2"])
dnl DROVER_REQUIRE(PREFIX, PKG-CONFIG MODULE, DEBIAN PACKAGE)
AC_DEFUN([DROVER_REQUIRE], [PKG_CHECK_MODULES([$1], [$2], [], [DROVER_MISS([$2], [$3])])])

missing_libraries=
missing_packages=
DROVER_REQUIRE([UV], [libuv >= 1.40], [libuv1-dev])
DROVER_REQUIRE([SQLITE], [sqlite3 >= 3.26], [libsqlite3-dev])
DROVER_REQUIRE([JANSSON], [jansson >= 2.13], [libjansson-dev])
DROVER_REQUIRE([TLS], [openssl >= 3.0], [libssl-dev])
DROVER_REQUIRE([PCRE], [libpcre2-8], [libpcre2-dev])
DROVER_REQUIRE([CONFIG], [libconfig >= 1.5], [libconfig-dev])
PKG_CHECK_MODULES([LUA], [lua5.4], [], [DROVER_REQUIRE([LUA], [lua >= 5.4], [liblua5.4-dev])])
DROVER_REQUIRE([CURSES], [ncursesw], [libncurses-dev])
DROVER_REQUIRE([XAU], [xau], [libxau-dev])
DROVER_REQUIRE([HWLOC], [hwloc >= 2.1], [libhwloc-dev])
PKG_CHECK_MODULES([MSGPACK], [msgpack-c], [], [DROVER_REQUIRE([MSGPACK], [msgpack], [libmsgpack-dev])])
AC_CHECK_LIB([ltdl], [lt_dlopen], [AC_SUBST([LTDL_LIBS], [-lltdl])], [DROVER_MISS([libltdl], [libltdl-dev])])

PKG_CHECK_MODULES([CGROUP], [libcgroup >= 2.0], [have_cgroup=yes],
                  [AC_MSG_WARN([libcgroup is missing, so the cgroup executor is not built and jobs get no memory or process limits; on Debian, install libcgroup-dev])])
AM_CONDITIONAL([HAVE_CGROUP], [test "$have_cgroup" = yes])

PKG_CHECK_MODULES([PQ], [libpq >= 10], [have_postgres=yes],
                  [AC_MSG_WARN([libpq is missing, so the postgres store is not built and no master can stand by; on Debian, install libpq-dev])])
AM_CONDITIONAL([HAVE_POSTGRES], [test "$have_postgres" = yes])

PKG_CHECK_MODULES([HTTP], [libmicrohttpd >= 0.9.71], [have_http=yes],
                  [AC_MSG_WARN([libmicrohttpd is missing, so "drover web" is not built; on Debian, install libmicrohttpd-dev])])
AM_CONDITIONAL([HAVE_HTTP], [test "$have_http" = yes])

PKG_CHECK_MODULES([CMOCKA], [cmocka], [have_cmocka=yes],
                  [AC_MSG_WARN([cmocka is missing, so "make check" builds no unit tests; on Debian, install libcmocka-dev])])
AM_CONDITIONAL([HAVE_CMOCKA], [test "$have_cmocka" = yes])

AS_IF([test -n "$missing_packages"],
      [AC_MSG_ERROR([these libraries are missing or too old, each with its Debian package:$missing_libraries
On Debian, run: apt-get install$missing_packages])])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])
AC_ARG_ENABLE([sanitizers], [AS_HELP_STRING([--enable-sanitizers], [build with ASan and UBSan])])
AS_IF([test "$enable_sanitizers" = yes],
      [AC_SUBST([SANITIZERS], ["-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer"])])

dnl Relocating the sanitizers' libraries and tables is half of what a sanitized program's start costs.
dnl Only the commands load no plugins, and so can do without the shared libraries.
AS_IF([test "$enable_sanitizers" = yes],
      [AC_SUBST([PROGRAM_LDFLAGS], ["-Wc,-no-pie"])
       AC_MSG_CHECKING([whether the sanitizers can be linked statically])
       saved_LIBS=$LIBS
       LIBS="$SANITIZERS -no-pie -static-libasan -static-libubsan"
       AC_LINK_IFELSE([AC_LANG_PROGRAM([], [])],
                      [AC_SUBST([COMMAND_LDFLAGS], ["-Wc,-static-libasan,-static-libubsan"])
                       AC_MSG_RESULT([yes])],
                      [AC_MSG_RESULT([no])])
       LIBS=$saved_LIBS])

dnl The dynamic linker is a quarter of what a qsub costs, and users' LD_LIBRARY_PATH can break it.
AC_ARG_ENABLE([static-commands],
              [AS_HELP_STRING([--disable-static-commands],
                              [link qsub and its kin dynamically, even where static libraries exist])])
AS_IF([test "$enable_static_commands" != no && test "$enable_sanitizers" != yes],
      [AC_MSG_CHECKING([whether the commands can be linked statically])
       saved_LIBS=$LIBS
       LIBS="-static $JANSSON_LIBS $PCRE_LIBS $CONFIG_LIBS $MSGPACK_LIBS $XAU_LIBS"
       AC_LINK_IFELSE([AC_LANG_PROGRAM([], [])],
                      [AC_SUBST([COMMAND_LDFLAGS], [-all-static]) AC_MSG_RESULT([yes])],
                      [AC_MSG_RESULT([no])])
       LIBS=$saved_LIBS])

AC_CONFIG_FILES([Makefile sdk/drover.pc])
AC_OUTPUT
