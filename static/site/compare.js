export { default } from "./the-app.js";
