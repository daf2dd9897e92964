/** The package's version, which a test keeps equal to package.json's. */
export const version = '0.1.0';
