# Builds, tests or cleans every example. Each folder is also a project by itself.
# If Drover is under a prefix of your own, set PKG_CONFIG_PATH=PREFIX/lib/pkgconfig.
EXAMPLES = policy sensor executor observer hook client

all check clean: $(EXAMPLES)

$(EXAMPLES):
	$(MAKE) -C $@ $(filter all check clean,$(MAKECMDGOALS))

.PHONY: all check clean $(EXAMPLES)
