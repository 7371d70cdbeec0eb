# Rules for a plugin. A Makefile sets NAME, and may set SOURCES and LDLIBS, and then includes this.
#
#   make           builds NAME.so
#   make check     checks that it loads, and runs test.sh with the plugin and Drover at hand
#   make install   puts it beside the bundled plugins, or in PLUGINDIR
PKG_CONFIG ?= pkg-config
SOURCES ?= $(NAME).c
CFLAGS ?= -O2 -g -Wall -Wextra
PLUGINDIR ?= $(shell $(PKG_CONFIG) --variable=plugindir drover)
DROVER_BINDIR = $(shell $(PKG_CONFIG) --variable=bindir drover)
DROVER_CFLAGS = $(shell $(PKG_CONFIG) --cflags drover)

all: $(NAME).so

$(NAME).so: $(SOURCES) $(wildcard *.h)
	$(CC) -D_GNU_SOURCE $(CPPFLAGS) $(DROVER_CFLAGS) $(CFLAGS) -fPIC -fvisibility=hidden -shared \
		$(LDFLAGS) -o $@ $(SOURCES) $(LDLIBS)

check: $(NAME).so
	$(DROVER_BINDIR)/drover plugins check $(NAME).so
	PATH="$(DROVER_BINDIR):$$PATH" DROVER_PLUGIN_PATH="$$PWD" sh test.sh

# `install` makes a new file. Writing over a plugin that is loaded would crash its daemon.
install: $(NAME).so
	install -D -m 644 $(NAME).so '$(DESTDIR)$(PLUGINDIR)/$(NAME).so'

clean:
	rm -f $(NAME).so

.PHONY: all check install clean
