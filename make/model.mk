# The quarantine reader against real ollama and real llama-server, with a small real model.
MODEL_HOME := $(TOOLS)/model
MODEL_NAME := HuggingFaceTB/SmolLM2-360M-Instruct
MODEL_FILES := config.json generation_config.json model.safetensors tokenizer.json tokenizer_config.json
MODEL_INSTALL := micromamba create --quiet --yes --channel conda-forge --prefix

.PHONY: test-model

test-model: $(READY) $(addprefix $(MODEL_HOME)/,ollama/.ready llama/.ready weights/.ready)
	$(BIN)/pytest -q -m model tests/quarantine

# Each server has its own prefix, since each brings its own build of ggml.
$(MODEL_HOME)/ollama/.ready:
	$(MODEL_INSTALL) $(@D) "ollama=*=cpu*"
	touch $@

$(MODEL_HOME)/llama/.ready:
	$(MODEL_INSTALL) $(@D) "llama.cpp=*=cpu*" huggingface_hub
	touch $@

$(MODEL_HOME)/weights/.ready: | $(MODEL_HOME)/llama/.ready
	HF_HOME=$(MODEL_HOME)/cache $(MODEL_HOME)/llama/bin/hf download $(MODEL_NAME) $(MODEL_FILES) --local-dir $(@D)
	touch $@
