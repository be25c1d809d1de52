# The guard and the fence inside the real agents, against a scripted model. Needs Linux, node, unshare and ip.
AGENT_CLIS := @anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.4 @google/gemini-cli@0.72.0 @github/copilot@1.0.102 \
	opencode-ai@1.19.5

.PHONY: test-agents

test-agents: $(READY) $(TOOLS)/conda/.ready $(TOOLS)/agents/.ready $(TOOLS)/agents/older/.ready
	$(BIN)/pytest -v -m agents

$(TOOLS)/agents/.ready: make/agents.mk
	npm install --silent --ignore-scripts --no-package-lock --prefix $(@D) $(AGENT_CLIS)
	touch $@

# A Claude Code from before mods.
$(TOOLS)/agents/older/.ready:
	npm install --silent --ignore-scripts --no-package-lock --prefix $(@D) @anthropic-ai/claude-code@2.1.250
	touch $@
