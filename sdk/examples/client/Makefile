NAME = run_and_wait

PKG_CONFIG ?= pkg-config
CFLAGS ?= -O2 -g -Wall -Wextra
DROVER_FLAGS := $(or $(shell $(PKG_CONFIG) --cflags --libs drover),\
	$(error pkg-config finds no drover; set PKG_CONFIG_PATH=PREFIX/lib/pkgconfig))

all: $(NAME)

$(NAME): $(NAME).c
	$(CC) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) -o $@ $(NAME).c $(DROVER_FLAGS) $(LDLIBS)

check: $(NAME)
	PATH="$(shell $(PKG_CONFIG) --variable=bindir drover):$$PATH" sh test.sh

clean:
	rm -f $(NAME)

.PHONY: all check clean
