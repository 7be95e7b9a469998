"""The Lab: chat, loss, bars and inspector, all driven by one selected token."""
