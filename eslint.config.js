import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target"] },
  js.configs.recommended,
  { files: ["crates/sombre/web/*.js", "tests/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["tests/*.js"], languageOptions: { globals: globals.node } },
  { files: ["editors/vscode/*.js"], languageOptions: { sourceType: "commonjs" } },
];
