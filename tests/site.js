// Builds sites with `sombre`, serves them on this machine, and opens them in Chromium.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { chromium } from "playwright-core";

/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".js": "text/javascript" };

export const folder = mkdtempSync(join(tmpdir(), "sombre-"));

/** @param {...string} words */
export function sombre(...words) {
  return execFileSync(process.env.SOMBRE ?? "target/debug/sombre", words, { encoding: "utf8" });
}

// A plain file host: no special headers, and no type for WebAssembly.
const server = createServer((request, response) => {
  const path = join(folder, new URL(request.url ?? "", "http://localhost").pathname.replace(/\/$/, "/index.html"));
  try {
    const body = readFileSync(path);
    response.setHeader("content-type", TYPES[extname(path)] ?? "application/octet-stream").end(body);
  } catch {
    response.writeHead(404).end();
  }
});
await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(null)));

const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });

/** @param {string} path @param {() => void} [beforeLoad] Runs in the page. */
export async function open(path, beforeLoad) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  page.setDefaultTimeout(120_000);
  page.on("pageerror", (error) => console.error(error));
  if (beforeLoad) await page.addInitScript(beforeLoad);
  await page.goto(`http://127.0.0.1:${Object(server.address()).port}/${path}`);
  return page;
}

export async function close() {
  await browser.close();
  server.close();
  rmSync(folder, { recursive: true });
}
