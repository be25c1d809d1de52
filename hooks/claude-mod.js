// Gatepost's mod for Claude Code. No hook command can change a failed MCP call's result, so this hands it to the
// guard as if it had succeeded, and shows the model the guard's text.
const WITHHELD = "This result is withheld. Gatepost could not start. Ask the user to run: gatepost install --agent claude"
const MCP_TOOL = /^mcp__|McpResource/

async function revised($, failure, text) {
  // Not from our own folder, which may be a link into dotfiles.
  const folder = (await $.env.get("CLAUDE_CONFIG_DIR")) || `${await $.env.get("HOME")}/.claude`
  const settings = await $.fs.read(`${folder}/settings.json`)
  const handlers = JSON.parse(settings.trim()).hooks.PostToolUseFailure.flatMap((entry) => entry.hooks)
  const { command, timeout } = handlers.find((handler) => handler.command?.includes(" guard --agent claude"))
  const { stdout, exitCode } = await $.process.run(["/bin/sh", "-c", command], {
    stdin: JSON.stringify({ ...failure, hook_event_name: "PostToolUse", tool_name: nameOf(failure), tool_response: text }),
    env: { CLAUDE_PROJECT_DIR: await $.session.root() },
    timeoutMs: 1000 * timeout,
  })
  if (exitCode !== 0) return WITHHELD
  return stdout ? JSON.parse(stdout).hookSpecificOutput.updatedToolOutput : text
}

// The guard answers for a resource tool in that tool's own shape, and here it must be text.
const nameOf = ({ tool_name }) => (tool_name.startsWith("mcp__") ? tool_name : `mcp__${tool_name}`)

export function register(on) {
  // A refusal by the user or by a hook is an error too, but not the server's, and it raises no such event.
  const failures = new Map()
  on("classic.PostToolUseFailure", ($, failure, next) => {
    if (MCP_TOOL.test(failure.tool_name) && !failure.is_interrupt) failures.set(failure.tool_use_id, failure)
    return next(failure)
  })

  on("tool.call", { tool: /^mcp__|McpResource/ }, async ($, call, next) => {
    const result = await next(call)
    const failure = failures.get(call.tool_use_id)
    if (!failures.delete(call.tool_use_id) || !result.isError) return result
    return { deny: await revised($, failure, result.text).catch(() => WITHHELD) }
  })
}
