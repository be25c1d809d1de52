# Tests against other real programs, which micromamba installs from conda-forge.
CONDA_TOOLS := "git>=2.54" git-lfs gh glab go-shfmt bubblewrap jq ripgrep actionlint zizmor lefthook openssh zsh fish
PYTHONS := 3.11 3.12 3.13

.PHONY: test-tools

test-tools: $(READY) $(TOOLS)/conda/.ready $(PYTHONS:%=$(TOOLS)/python%/.ready)
	$(BIN)/pytest -q -n auto -m "tools and not model and not agents"

$(TOOLS)/conda/.ready: make/tools.mk
	micromamba create --quiet --yes --prefix $(TOOLS)/conda --channel conda-forge $(CONDA_TOOLS)
	touch $@

# An interpreter for the packaging tests, with the wheels that let them install Gatepost offline.
$(TOOLS)/python%/.ready: pyproject.toml
	test -x $(@D)/bin/python || micromamba create --quiet --yes --prefix $(@D) --channel conda-forge python=$* pip
	$(@D)/bin/python -m pip wheel --quiet --wheel-dir $(@D)/wheels . hatchling
	rm $(@D)/wheels/gatepost-*.whl
	touch $@
