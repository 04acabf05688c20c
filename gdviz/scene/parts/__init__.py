"""What panels are built from: paths, slices and planes of the loss, and the camera."""
