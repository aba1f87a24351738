export const root: string;
export const isCheckout: boolean;
export const cacheDir: string;
