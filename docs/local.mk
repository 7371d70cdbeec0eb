# The manual is installed as it lies here, so that its links hold. The man pages refer to it.
nobase_doc_DATA = README.md CONTRIBUTING.md $(srcdir)/docs/*.md $(srcdir)/docs/console.png \
	$(srcdir)/docs/scale.svg \
	$(srcdir)/docs/guides/*.md $(srcdir)/docs/sdk/*.md $(srcdir)/docs/examples/*.conf

include docs/man/local.mk
