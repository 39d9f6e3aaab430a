export const ENGINE_VERSION = "0.1.0";
export const LANGUAGE_REVISION = "0.11";
