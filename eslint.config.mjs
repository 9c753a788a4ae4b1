import js from "@eslint/js";

// The viewer's files share one scope, so tsc, which reads them together, checks their names.
export default [
    js.configs.recommended,
    {
        files: ["src/report/viewer/*.js"],
        languageOptions: {sourceType: "script"},
        rules: {"no-undef": "off", "no-unused-vars": ["error", {vars: "local"}]},
    },
];
