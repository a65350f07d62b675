// Has a phone open its camera for the photo's uploader. Streamlit has no option for that.
addEventListener(
  "click",
  ({ target }) => {
    if (target.matches?.("[class*=st-key-draw-photo] input")) {
      target.setAttribute("capture", "environment");
    }
  },
  true,
);
