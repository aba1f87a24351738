// How every HTML report begins, so that an earlier report can be told from a user's own page.
export const PAGE_OPENING = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Earshot: `;

export const isOwnPage = (text: string) => text.startsWith(PAGE_OPENING);
