// Edits, compiles and runs a program, all in the browser.

import { Editor } from "./editor.js";
import { Run, Stage, download, obstacle } from "./shell.js";

const PAUSE_BEFORE_CHECK = 250;

/** @param {string} selector */
const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
const canvas = /** @type {HTMLCanvasElement} */ (find("canvas"));
const menu = /** @type {HTMLSelectElement} */ (find("select"));

/** @param {import("./shell.js").Failure[]} messages @param {Editor} [editor] */
function show(messages, editor) {
  const item = (/** @type {import("./shell.js").Failure} */ { message, line }) =>
    Object.assign(document.createElement("li"), { textContent: message, onclick: () => line && editor?.goTo(line) });
  find("#messages").replaceChildren(...messages.map(item));
}

/** @param {string} text @returns {Promise<string>} The text, deflated, in Base64. */
async function pack(text) {
  const deflated = new Response(new Blob([text]).stream().pipeThrough(new CompressionStream("deflate-raw")));
  return btoa(Array.from(new Uint8Array(await deflated.arrayBuffer()), (byte) => String.fromCharCode(byte)).join(""));
}

/** @param {string} packed */
function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate-raw"))).text();
}

async function open() {
  const runtime = await download("sombre_web.wasm", (loaded, total) => show([{ message: `Loading: ${Math.round((100 * loaded) / total)}%` }]));
  /** @type {{ examples: [string, string][], keywords: string[], commands: string[] }} */
  const { examples, keywords, commands } = await (await fetch("playground.json")).json();
  const stage = new Stage(canvas, await WebAssembly.compile(runtime));
  const editor = new Editor(find("#editor"), keywords, commands);
  const checker = await Run.create(stage);
  /** @type {{ run: Run, ended: Promise<void> } | null} */
  let current = null;
  let timer = 0;

  /** @param {Run} run */
  function check(run) {
    clearTimeout(timer);
    const sound = run.compile(editor.text);
    editor.mark(run.diagnostics);
    show(run.diagnostics.map(({ line, message, help }) => ({ line, message: `line ${line}: ${message}${help ? `\n  ${help}` : ""}` })), editor);
    return sound;
  }

  // The address always holds the program, so that a reload loses nothing.
  const remember = async () => history.replaceState(null, "", `#${await pack(editor.text)}`);

  async function play() {
    const run = await Run.create(stage);
    await remember();
    if (!check(run)) return;
    const previous = current;
    previous?.run.stop();
    current = { run, ended: Promise.resolve(previous?.ended).then(() => run.play()) };
    Object.assign(globalThis, { sombre: run });
    canvas.focus();
    await current.ended;
    if (run.failure) show([run.failure], editor);
  }

  editor.onEdit = () => {
    clearTimeout(timer);
    timer = window.setTimeout(() => (check(checker), remember()), PAUSE_BEFORE_CHECK);
  };
  menu.append(...examples.map(([name], index) => new Option(name, String(index))));
  menu.onchange = () => menu.value && ((editor.text = examples[Number(menu.value)][1]), play());
  find("#run").onclick = play;
  find("#stop").onclick = () => current?.run.stop();
  find("#share").onclick = () => remember().then(() => navigator.clipboard.writeText(location.href));
  find("#editor").onkeydown = (event) => void (event.key === "Enter" && (event.ctrlKey || event.metaKey) && play());
  editor.text = location.hash.length > 1 ? await unpack(location.hash.slice(1)) : examples[0][1];
}

const message = obstacle();
if (message) show([{ message }]);
else await open().catch((error) => show([{ message: String(error) }]));
