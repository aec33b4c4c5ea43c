// `npm test` is the quick run. `npm run test:full`, or a test file that is run directly, is at full strength.
export const IS_QUICK = process.env.TEST_STRENGTH === "quick";
