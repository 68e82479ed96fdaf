"""Work that splits into tasks. The same split serves one process, an executor and the browser's workers."""
