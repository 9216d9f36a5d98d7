// What this tab keeps across a reload: its identity, for undo, and what is typed but not saved.

// The address holds the run's token, so nothing is carried over to another run or table.
const KEY = `cellsift ${location.pathname}`;
const kept = JSON.parse(sessionStorage.getItem(KEY)) ?? {};
// Taken out while the page is open, or a duplicate of the tab would share its undo.
sessionStorage.removeItem(KEY);

export const windowId = kept.windowId ?? crypto.randomUUID();

/** By "row N", "problem ID" or "cell N COLUMN". */
export const drafts = new Map(kept.drafts);

/** A null draft means that nothing differs from what is saved. */
export function keepDraft(key, draft) {
  drafts.delete(key);
  if (draft !== null) drafts.set(key, draft);
}

addEventListener("pagehide", () => sessionStorage.setItem(KEY, JSON.stringify({ windowId, drafts: [...drafts] })));
