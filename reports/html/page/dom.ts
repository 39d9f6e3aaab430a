/** Building blocks of the page. A string always becomes a text node, never markup. */
import { digits } from "../../text.ts";

export type Child = Node | string;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string>,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

export function button(className: string, text: string, onClick: () => void): HTMLButtonElement {
  const node = element("button", { type: "button", class: className }, text);
  node.addEventListener("click", onClick);
  return node;
}

export function chip(status: string, text = status): HTMLElement {
  return element("span", { class: `chip ${status}` }, text);
}

export function quiet(text: string): HTMLElement {
  return element("span", { class: "quiet" }, text);
}

export function rowsCard(): HTMLElement {
  return element("div", { class: "card rows" });
}

/** Its body is built when it is first opened. */
export function disclosure(summary: Child[], body: () => Child[], open = false): HTMLElement {
  const node = element("details", {}, element("summary", {}, ...summary));
  const fill = (): void => {
    if (node.open && node.childElementCount === 1) node.append(element("div", { class: "body" }, ...body()));
  };
  node.addEventListener("toggle", fill);
  node.open = open;
  fill();
  return node;
}

/** Only a page of the items is ever built at once, which is what keeps 50,000 cases quick. */
export function paged<T>(
  container: HTMLElement,
  items: T[],
  pageSize: number,
  view: (item: T, index: number) => HTMLElement,
): HTMLElement {
  const showPage = (): HTMLElement | undefined => {
    const start = container.childElementCount;
    const page = items.slice(start, start + pageSize).map((item, index) => view(item, start + index));
    container.append(...page);
    const left = items.length - container.childElementCount;
    more.hidden = left === 0;
    more.textContent = `Show more (${digits(left)} left)`;
    return page[0];
  };
  const more = button("more", "", () => showPage()?.querySelector("summary")?.focus());
  showPage();
  return element("div", {}, container, more);
}
