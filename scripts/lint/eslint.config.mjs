import js from "@eslint/js";
import globals from "globals";

export default [
	js.configs.recommended,
	{ rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
	{ files: ["lib/**"], languageOptions: { globals: globals.browser } },
	// The browser tests put this before their expressions.
	{ files: ["tests/**"], languageOptions: { sourceType: "script", globals: globals.browser } },
];
