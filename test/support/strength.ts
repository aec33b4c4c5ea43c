// `npm test` is the quick run. `npm run test:full`, or a test file that is run directly, is at full strength.
export const IS_QUICK = process.env.TEST_STRENGTH === "quick";

/** Options for a test whose input has to be so large that it takes many seconds: `test(title, STRESS_TEST, ...)`. */
export const STRESS_TEST = { skip: IS_QUICK && "left to npm run test:full because it is slow" };
