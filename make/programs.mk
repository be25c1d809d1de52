.PHONY: program-index

docs: program-index

program-index: $(READY)
	$(BIN)/python make/program_index.py
