import js from "@eslint/js";
import globals from "globals";

export default [
	js.configs.recommended,
	{ rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
	{ files: ["lib/**"], languageOptions: { sourceType: "script", globals: globals.browser } },
	// Browser tests run under node and hand functions to the page.
	{ files: ["tests/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
