/** Browser storage, which may be blocked or full. The lab works on without it. */

type Area = "localStorage" | "sessionStorage";

const PREFIX = "bandit-lab:";

export function load(area: Area, key: string): string | null {
  try {
    return window[area].getItem(PREFIX + key);
  } catch {
    return null;
  }
}

/** Null removes the entry. Returns whether the browser allowed it. */
export function store(area: Area, key: string, value: object | null): boolean {
  try {
    if (value) window[area].setItem(PREFIX + key, JSON.stringify(value));
    else window[area].removeItem(PREFIX + key);
    return true;
  } catch {
    return false;
  }
}
