// Tells the quick run (`npm test`) from the full run (`npm run test:full`, or a test file that is run directly).
export const IS_QUICK = process.env.TEST_STRENGTH === "quick";

/** Test options that skip a slow test with a very large input in the quick run: `test(title, STRESS_TEST, ...)`. */
export const STRESS_TEST = { skip: IS_QUICK && "left to npm run test:full because it is slow" };
