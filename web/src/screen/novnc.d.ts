declare module '@novnc/novnc' {
  export default class RFB extends EventTarget {
    constructor(target: HTMLElement, socket: WebSocket);
    background: string;
    focusOnClick: boolean;
    qualityLevel: number;
    scaleViewport: boolean;
    showDotCursor: boolean;
    clipboardPasteFrom(text: string): void;
    sendKey(keysym: number, code: null, down: boolean): void;
  }
}
