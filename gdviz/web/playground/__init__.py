"""What the playground does with each move. It runs behind the server and under Pyodide alike."""
