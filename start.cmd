@echo off
rem Installs Hearken if need be, and starts it. Arguments go to `hearken serve`.
call "%~dp0scripts\install.cmd"
if not errorlevel 1 "%~dp0.venv\Scripts\hearken.exe" serve %*
if not errorlevel 1 exit /b 0
rem After a double click, the window would close on the message.
pause
exit /b 1
