// Starts `sombre lsp`, and runs the program of the current file.

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @returns {string} */
function executable() {
  return vscode.workspace.getConfiguration("sombre").get("path", "sombre");
}

/** Runs the folder's project if it has one, and otherwise the file. No shell sees the path. */
async function run() {
  const file = vscode.window.activeTextEditor?.document.uri;
  if (!file || !(await vscode.workspace.saveAll())) return;
  const folder = vscode.Uri.joinPath(file, "..");
  const hasProject = (await vscode.workspace.fs.readDirectory(folder)).some(([name]) => /\.dbpro$/i.test(name));
  const execution = new vscode.ProcessExecution(executable(), ["run", (hasProject ? folder : file).fsPath]);
  await vscode.tasks.executeTask(new vscode.Task({ type: "sombre" }, vscode.TaskScope.Workspace, "run", "sombre", execution));
}

/** @param {vscode.ExtensionContext} context */
exports.activate = async (context) => {
  const server = { command: executable(), args: ["lsp"] };
  const client = new LanguageClient("sombre", "Sombre", server, { documentSelector: [{ scheme: "file", language: "darkbasic" }] });
  context.subscriptions.push(client, vscode.commands.registerCommand("sombre.run", run));
  await client.start();
};
