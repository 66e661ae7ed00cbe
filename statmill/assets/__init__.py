"""The asset graph. An asset only wires: it takes documents, calls the pipeline, and reports."""
