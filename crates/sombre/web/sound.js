// Plays the runtime's mix, as a row of short buffers.

const RATE = 44100;
/** Seconds of sound that are kept ready, which a slow frame must not outlast. */
const AHEAD = 0.09;
const SHORTEST = 512;

export class Speakers {
  /** @type {AudioContext | null} */
  #context = null;
  /** The sample at which the queued sound ends. */
  #end = 0;

  /** Browsers allow sound only after the user has done something. @param {Document} page */
  constructor(page) {
    const allow = () => void (this.#context ??= new AudioContext({ sampleRate: RATE })).resume();
    for (const gesture of ["click", "keydown", "touchend"]) page.addEventListener(gesture, allow);
  }

  /** How many samples to queue now; -1 while there can be no sound. */
  wanted() {
    if (this.#context?.state !== "running") return -1;
    const now = Math.ceil(this.#context.currentTime * RATE);
    if (this.#end < now) this.#end = now + SHORTEST;
    const wanted = Math.floor(now + AHEAD * RATE - this.#end);
    return wanted < SHORTEST ? 0 : wanted;
  }

  /** @param {Float32Array} samples Left and right in turn. */
  queue(samples) {
    if (!this.#context) return;
    const buffer = this.#context.createBuffer(2, samples.length / 2, RATE);
    for (const side of [0, 1]) {
      const channel = buffer.getChannelData(side);
      for (let index = 0; index < channel.length; index++) channel[index] = samples[2 * index + side];
    }
    const source = new AudioBufferSourceNode(this.#context, { buffer });
    source.connect(this.#context.destination);
    source.start(this.#end / RATE);
    this.#end += buffer.length;
  }
}
