import js from "@eslint/js";
import stylistic from "@stylistic/eslint-plugin";

export default [
  js.configs.recommended,
  {
    files: ["cli/**/*.js"],
    languageOptions: { sourceType: "script" },
    plugins: { stylistic },
    rules: {
      // The files are joined into one script, and tsc checks the names that they share.
      "no-undef": "off",
      "no-unused-vars": ["error", { vars: "local" }],
      "eqeqeq": "error",
      "no-eval": "error",
      "no-var": "error",
      "prefer-const": "error",
      "stylistic/semi": "error",
      "stylistic/max-len": ["error", 120],
      // A model's text must never be read as markup.
      "no-restricted-properties": [
        "error", { property: "innerHTML" }, { property: "outerHTML" }, { property: "insertAdjacentHTML" },
      ],
    },
  },
];
