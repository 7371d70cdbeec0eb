NAME = failure_log

PKG_CONFIG ?= pkg-config
RULES := $(shell $(PKG_CONFIG) --variable=plugin_rules drover)
include $(or $(RULES),$(error pkg-config finds no drover; set PKG_CONFIG_PATH=PREFIX/lib/pkgconfig))
