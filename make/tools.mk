# Tests against other real programs, which micromamba installs from conda-forge.
CONDA_TOOLS := "git>=2.54" git-lfs gh glab go-shfmt bubblewrap jq ripgrep actionlint zizmor lefthook openssh zsh fish

.PHONY: test-tools

test-tools: $(READY) $(TOOLS)/conda/.ready
	$(BIN)/pytest -q -n auto -m "tools and not model and not agents"

$(TOOLS)/conda/.ready: make/tools.mk
	micromamba create --quiet --yes --prefix $(TOOLS)/conda --channel conda-forge $(CONDA_TOOLS)
	touch $@
