// The microphone: its level, and takes from it.

// Processing that is meant for calls takes a prolonged "sss" for noise, and fills a block with gain.
const RAW = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
const BITS_PER_SECOND = 128_000;
// With the time to send it, this is all that a crash can cost.
const CHUNK_MS = 500;
// Longer than the time between two readings, so that no peak is missed.
const LEVEL_SAMPLES = 8192;

// A room's own noise is louder than this, so the microphone must be muted.
export const SILENCE_DB = -70;
export const SILENCE_MS = 5000;

export const canRecord = Boolean(navigator.mediaDevices?.getUserMedia && window.MediaRecorder);

export async function openMicrophone() {
  const stream = await navigator.mediaDevices.getUserMedia({ audio: RAW });
  const context = new AudioContext();
  // Safari leaves a context suspended if it is made after the permission prompt.
  context.resume();
  const analyser = new AnalyserNode(context, { fftSize: LEVEL_SAMPLES });
  context.createMediaStreamSource(stream).connect(analyser);
  const samples = new Float32Array(LEVEL_SAMPLES);

  function close() {
    for (const track of stream.getTracks()) track.stop();
    if (context.state !== "closed") context.close();
  }

  // `onEnd` gets the sound, whether stop() ended the take or the microphone was unplugged.
  function record(onEnd, onChunk) {
    // With no type asked for, each browser writes its own: WebM, Ogg or MP4.
    const recorder = new MediaRecorder(stream, { audioBitsPerSecond: BITS_PER_SECOND });
    const chunks = [];
    recorder.addEventListener("dataavailable", ({ data }) => {
      chunks.push(data);
      onChunk?.(data);
    });
    recorder.addEventListener("stop", () => {
      close();
      onEnd(new Blob(chunks, { type: chunks[0]?.type }));
    });
    recorder.start(CHUNK_MS);
    return recorder;
  }

  function peakDb() {
    analyser.getFloatTimeDomainData(samples);
    return 20 * Math.log10(samples.reduce((peak, each) => Math.max(peak, Math.abs(each)), 1e-6));
  }

  return { record, peakDb, close };
}
