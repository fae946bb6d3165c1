export interface Paging {
  /** The most elements to return. By default, all. */
  limit?: number;
  /** The most elements to fetch in one request. */
  page_size?: number;
}

export type Page<T> = { elements: T[]; nextToken: string | undefined };

/** A list that fetches its pages as it is read: use `for await`, or `toArray`. */
export class Pages<T> implements AsyncIterable<T> {
  readonly #fetch: (size: number, token: string | undefined) => Promise<Page<T>>;
  readonly #paging: Paging;

  constructor(fetch: (size: number, token: string | undefined) => Promise<Page<T>>, paging: Paging) {
    this.#fetch = fetch;
    this.#paging = paging;
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<T> {
    let wanted = this.#paging.limit ?? Infinity;
    let token: string | undefined;
    while (wanted > 0) {
      const page = await this.#fetch(Math.min(wanted, this.#paging.page_size ?? 100), token);
      yield* page.elements;
      wanted -= page.elements.length;
      token = page.nextToken;
      if (!token) return;
    }
  }

  async toArray(): Promise<T[]> {
    const elements: T[] = [];
    for await (const element of this) elements.push(element);
    return elements;
  }
}
