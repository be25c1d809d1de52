# Tests against other real programs, which micromamba installs from conda-forge.
CONDA_TOOLS := "git>=2.54" git-lfs gh glab go-shfmt bubblewrap socat jq ripgrep actionlint zizmor lefthook openssh zsh fish
# Hook managers from npm, each in a folder of its own.
NPM_TOOLS := husky8 husky9 simple-git-hooks
NPM_husky8 := husky@8.0.3
NPM_husky9 := husky@9.1.7
NPM_simple-git-hooks := simple-git-hooks@2.13.1
# The oldest and the newest that Gatepost installs on.
PYTHONS := 3.11.0 3.15

.PHONY: test-tools wheels

# Asks the package index whether every dependency has a wheel for each supported Python and system.
wheels: $(READY)
	$(BIN)/python -m tests.support.wheels

test-tools: $(READY) $(TOOLS)/conda/.ready $(TOOLS)/bash4/.ready $(NPM_TOOLS:%=$(TOOLS)/npm/%/.ready) $(PYTHONS:%=$(TOOLS)/python%/.ready)
	$(BIN)/pytest -q -n auto -m "tools and not model and not agents"

$(TOOLS)/conda/.ready: make/tools.mk
	micromamba create --quiet --yes --prefix $(TOOLS)/conda --channel conda-forge $(CONDA_TOOLS)
	touch $@

# The oldest there, and so the nearest to the 3.2 of macOS.
$(TOOLS)/bash4/.ready:
	micromamba create --quiet --yes --prefix $(@D) --channel conda-forge bash=4.4
	touch $@

$(TOOLS)/npm/%/.ready:
	npm install --silent --no-save --no-package-lock --ignore-scripts --no-audit --no-fund --prefix $(@D) $(NPM_$*)
	touch $@

# An interpreter for the packaging tests, with the wheels that let them install Gatepost offline.
$(TOOLS)/python%/.ready: pyproject.toml
	test -x $(@D)/bin/python || micromamba create --quiet --yes --prefix $(@D) --channel conda-forge python=$* pip
	rm -rf $(@D)/wheels
	$(@D)/bin/python -m pip wheel --quiet --only-binary :all: --wheel-dir $(@D)/wheels . hatchling
	rm $(@D)/wheels/gatepost-*.whl
	touch $@
