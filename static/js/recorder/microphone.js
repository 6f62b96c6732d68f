// One take from the microphone, with its level.

// Processing that is meant for calls takes a prolonged "sss" for noise, and fills a block with gain.
const RAW = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
const BITS_PER_SECOND = 128_000;
const CHUNK_MS = 1000;
// Longer than the time between two readings, so that no peak is missed.
const LEVEL_SAMPLES = 8192;

export const canRecord = Boolean(navigator.mediaDevices?.getUserMedia && window.MediaRecorder);

// `onEnd` gets the sound, whether stop() ended the take or the microphone was unplugged.
export async function record(onEnd) {
  const stream = await navigator.mediaDevices.getUserMedia({ audio: RAW });
  const context = new AudioContext();
  const analyser = new AnalyserNode(context, { fftSize: LEVEL_SAMPLES });
  context.createMediaStreamSource(stream).connect(analyser);
  const samples = new Float32Array(LEVEL_SAMPLES);

  // With no type asked for, each browser writes its own: WebM, Ogg or MP4.
  const recorder = new MediaRecorder(stream, { audioBitsPerSecond: BITS_PER_SECOND });
  const chunks = [];
  recorder.addEventListener("dataavailable", ({ data }) => chunks.push(data));
  recorder.addEventListener("stop", () => {
    for (const track of stream.getTracks()) track.stop();
    context.close();
    onEnd(new Blob(chunks, { type: chunks[0]?.type }));
  });
  recorder.start(CHUNK_MS);

  return {
    pause: () => recorder.pause(),
    resume: () => recorder.resume(),
    stop: () => recorder.stop(),
    peakDb() {
      analyser.getFloatTimeDomainData(samples);
      return 20 * Math.log10(samples.reduce((peak, each) => Math.max(peak, Math.abs(each)), 1e-6));
    },
  };
}
