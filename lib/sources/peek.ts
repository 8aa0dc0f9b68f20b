export interface Peeked {
  /** The start of the stream: at least the bytes that were asked for, unless `isWhole` is true. */
  readonly head: Uint8Array;
  /** Whether the stream ended before that many had come. */
  readonly isWhole: boolean;
  /** The stream, with the head still in it. */
  readonly chunks: AsyncIterable<Uint8Array>;
}

/** Reads the start of a stream without using it up. */
export async function peek(stream: AsyncIterable<Uint8Array>, bytes: number): Promise<Peeked> {
  const iterator = stream[Symbol.asyncIterator]();
  let head: Buffer = Buffer.alloc(0);
  let size = 0;
  while (size < bytes) {
    const { done, value } = await iterator.next();
    if (done) break;
    // The head is copied into one buffer. A list of chunks would take far more memory if they came a few bytes at a
    // time.
    if (size + value.length > head.length) head = Buffer.concat([head], Math.max(2 * size, size + value.length));
    head.set(value, size);
    size += value.length;
  }
  head = head.subarray(0, size);

  async function* chunks(): AsyncIterable<Uint8Array> {
    try {
      yield head;
      yield* { [Symbol.asyncIterator]: () => iterator };
    } finally {
      await iterator.return?.();
    }
  }
  return { head, isWhole: size < bytes, chunks: chunks() };
}
