// A text area with a coloured copy of its text behind it.

const TOKEN = /(?<comment>\bremstart\b[^]*?(?:remend|$(?![^]))|(?:\brem\b|`|'|\/\/).*)|(?<string>"[^"\n]*"?)|(?<number>\b0x[\da-f]+|\b\d+\.?\d*\b)|#?\w+[#$]?/gi;
/** The longest command has this many words. */
const MOST_WORDS = 6;

export class Editor {
  onEdit = () => {};
  #area;
  #copy;
  #keywords;
  #commands;
  /** @type {import("./shell.js").Diagnostic[]} */
  #diagnostics = [];

  /** @param {HTMLElement} holder @param {string[]} keywords @param {string[]} commands */
  constructor(holder, keywords, commands) {
    this.#area = /** @type {HTMLTextAreaElement} */ (holder.querySelector("textarea"));
    this.#copy = /** @type {HTMLPreElement} */ (holder.querySelector("pre"));
    this.#keywords = new Set(keywords);
    this.#commands = new Set(commands);
    this.#area.addEventListener("input", () => (this.mark([]), this.onEdit()));
    this.#area.addEventListener("scroll", () => (this.#copy.style.translate = `${-this.#area.scrollLeft}px ${-this.#area.scrollTop}px`));
  }

  get text() {
    return this.#area.value;
  }

  set text(text) {
    this.#area.value = text;
    this.#area.dispatchEvent(new Event("input"));
  }

  /** @param {import("./shell.js").Diagnostic[]} diagnostics */
  mark(diagnostics) {
    this.#diagnostics = diagnostics;
    const text = this.text;
    /** @type {(Node | string)[]} */
    const pieces = [];
    let done = 0;
    for (const token of text.matchAll(TOKEN)) {
      if (token.index < done) continue;
      const [kind, length] = this.#classify(token);
      const span = Object.assign(document.createElement("span"), { textContent: text.substring(token.index, token.index + length) });
      const fault = this.#diagnostics.find(({ start, end }) => start <= token.index + length && token.index < end);
      span.className = `${kind} ${fault ? (fault.isError ? "error" : "warning") : ""}`;
      pieces.push(text.slice(done, token.index), span);
      done = token.index + length;
    }
    const all = document.createDocumentFragment();
    for (const piece of [...pieces, text.slice(done)]) all.append(piece);
    this.#copy.replaceChildren(all);
  }

  /** @param {number} line From 1. */
  goTo(line) {
    const lines = this.text.split("\n");
    const start = lines.slice(0, line - 1).reduce((sum, before) => sum + before.length + 1, 0);
    this.#area.focus();
    this.#area.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
    this.#area.scrollTop = ((line - 5) * this.#area.scrollHeight) / lines.length;
  }

  /** @param {RegExpExecArray} token @returns {[string, number]} Its class, and its length with any further words of a command. */
  #classify(token) {
    const group = Object.entries(token.groups ?? {}).find(([, text]) => text !== undefined);
    if (group) return [group[0], token[0].length];
    const words = /^[\w#$ ]*/.exec(token.input.substring(token.index, token.index + 80).toLowerCase())?.[0].split(" ") ?? [];
    for (let count = MOST_WORDS; count > 0; count--) {
      const name = words.slice(0, count).join(" ");
      if (this.#keywords.has(name)) return ["keyword", name.length];
      if (this.#commands.has(name)) return ["command", name.length];
    }
    return ["", token[0].length];
  }
}
