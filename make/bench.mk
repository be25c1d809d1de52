# make bench HISTORY="path/to/one path/to/another" LARGE="path/to/one path/to/another" [ARGS="--only everyday"]
# make replay REPOSITORIES="path/to/one path/to/another"
# make secret-examples BETTERLEAKS=path/to/its/clone KINGFISHER=path/to/its/clone [ARGS="--titus CLONE --trufflehog CLONE"]
PEERS := $(TOOLS)/peers
# Some peers can reach out, so they run without a network where the system allows it.
OFFLINE = $(shell unshare --map-root-user --net true 2>/dev/null && echo unshare --map-root-user --net)

.PHONY: bench replay stress secret-examples

bench: $(READY) $(PEERS)/.ready
	$(OFFLINE) $(BIN)/python benchmarks/speed.py --peers $(PEERS) --history $(HISTORY) --large $(LARGE) $(ARGS)

secret-examples: $(READY) $(PEERS)/.ready
	$(OFFLINE) $(BIN)/python benchmarks/secret_examples.py --peers $(PEERS) --betterleaks "$(BETTERLEAKS)" --kingfisher "$(KINGFISHER)" $(ARGS)

replay: $(READY)
	$(BIN)/python benchmarks/replay.py $(REPOSITORIES) $(ARGS)

stress: $(READY)
	$(BIN)/python benchmarks/stress.py $(ARGS)

$(PEERS)/.ready:
	$(PYTHON) -m venv $(PEERS)
	$(PEERS)/bin/pip install --quiet betterleaks-py==2.0.0 kingfisher-bin==2.14.0
	npm install --silent --ignore-scripts --no-package-lock --prefix $(PEERS) cc-safety-net@2.4.5
	touch $@
